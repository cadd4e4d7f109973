// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of allocated objects behind live.h. Its tracepoint hooks run in any context and inside
 * the allocators, so the table is allocated in advance, and is protected by a raw spinlock.
 */
#include <linux/hashtable.h>
#include <linux/kasan.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/skbuff.h>
#include <linux/slab.h>

#include "compat.h"
#include "hooks.h"
#include "live.h"

#define BUCKET_BITS 12
/*
 * One operation can allocate many objects, so a pass may overshoot LIVE_OBJECTS_A_PASS. The table
 * has room for one extra pass to allow for that.
 */
#define MAX_OBJECTS ((LIVE_PASSES + 1) * LIVE_OBJECTS_A_PASS)
/*
 * Limits for claim_cache(). MOST_CLAIMED is more than the number of free objects that a slab cache
 * in a guest ever holds. READY_OBJECTS is more than the number that a cache keeps ready for one
 * CPU.
 */
#define MOST_CLAIMED 65536
#define READY_OBJECTS 512

enum allocator {
	FROM_SLAB,
	FROM_PAGES,
	FROM_PERCPU,
};

struct object {
	struct hlist_node node; /* links the object into its hash bucket, or into the spare list */
	const void *address; /* the object's address; for a page allocation, the struct page */
	struct kmem_cache *cache; /* the slab cache of a kmem_cache_alloc(); otherwise NULL */
	u32 size;
	bool was_claimed; /* claim_cache() has searched this object's cache for unseen frees */
	u8 site, pass;
	enum allocator allocator : 8;
};

struct table {
	DECLARE_HASHTABLE(buckets, BUCKET_BITS);
	struct hlist_head spare;
	struct live_counts counts;
	enum live_scope scope;
	const struct kmem_cache *last_cache, *ignored_cache;
	u32 pass;
	u32 page_allocations;
	struct live_amount in_pass;
	struct object objects[MAX_OBJECTS];
};

static struct table *table;
static DEFINE_RAW_SPINLOCK(table_lock);
static DEFINE_PER_CPU(struct task_struct *, followed);

void live_follow(bool is_on)
{
	struct task_struct *task = is_on ? current : NULL;

	__this_cpu_write(followed, task);
}

/*
 * Returns true if an allocation made now belongs to the tracked task. Allocations in an interrupt
 * do not.
 */
static bool is_followed(void)
{
	return !hardirq_count() && !in_nmi() && this_cpu_read(followed) == current;
}

/*
 * Returns the hash key of an address. All objects in one page share a key, so that they can be
 * found when the page is freed.
 */
static unsigned long key_of(const void *address)
{
	return (unsigned long)address >> PAGE_SHIFT;
}

static struct object *find_object(const void *address)
{
	struct object *object;

	hash_for_each_possible(table->buckets, object, node, key_of(address))
		if (object->address == address)
			return object;
	return NULL;
}

static void change_amount(struct live_amount *amount, const struct object *object, int sign)
{
	amount->objects += sign;
	amount->bytes += (s64)sign * object->size;
}

static void change_counts(const struct object *object, int sign)
{
	change_amount(&table->counts.sites[object->site].passes[object->pass], object, sign);
	if (object->pass == table->pass)
		change_amount(&table->in_pass, object, sign);
}

static void remove_object(struct object *object)
{
	change_counts(object, -1);
	hlist_del(&object->node);
	hlist_add_head(&object->node, &table->spare);
}

/*
 * Returns the index of the caller's site, adding a site if the caller is new. Returns
 * LIVE_MAX_SITES if there is no room for it.
 */
static u32 site_of(unsigned long caller)
{
	struct live_counts *counts = &table->counts;
	u32 site = 0;

	while (site < counts->nsites && counts->sites[site].caller != caller)
		site++;
	if (site == counts->nsites && site < LIVE_MAX_SITES)
		counts->sites[counts->nsites++].caller = caller;
	return site;
}

static void add_object(const void *address, size_t size, unsigned long caller,
		       enum allocator allocator, struct kmem_cache *cache)
{
	struct object *object = hlist_entry_safe(table->spare.first, struct object, node);
	const u32 site = site_of(caller);

	if (!object || site == LIVE_MAX_SITES) {
		table->counts.is_incomplete = true;
		return;
	}
	hlist_del(&object->node);
	*object = (struct object){ {}, address, cache, size, false, site, table->pass, allocator };
	hash_add(table->buckets, &object->node, key_of(address));
	change_counts(object, 1);
}

static void note_allocation(const void *address, size_t size, unsigned long caller,
			    enum allocator allocator, struct kmem_cache *cache)
{
	struct object *earlier;
	unsigned long flags;

	if (ZERO_OR_NULL_PTR(address))
		return;
	raw_spin_lock_irqsave(&table_lock, flags);
	/*
	 * If the address is already in the table, its previous object was freed without a
	 * tracepoint.
	 */
	earlier = find_object(address);
	if (earlier) {
		table->counts.sites[earlier->site].has_unseen_frees = true;
		remove_object(earlier);
	}
	if (is_followed())
		add_object(address, size, caller, allocator, cache);
	raw_spin_unlock_irqrestore(&table_lock, flags);
}

static void note_free(const void *address)
{
	struct object *object;
	unsigned long flags;

	raw_spin_lock_irqsave(&table_lock, flags);
	object = find_object(address);
	if (object)
		remove_object(object);
	raw_spin_unlock_irqrestore(&table_lock, flags);
}

/*
 * Skips a large kmalloc(), which the page tracepoint counts instead, and the slab allocator's own
 * metadata, which is not a leak.
 */
static void __maybe_unused on_kmalloc(void *data, unsigned long caller, const void *address,
				      size_t asked, size_t given, gfp_t flags, int node)
{
	if (given <= KMALLOC_MAX_CACHE_SIZE && !(flags & COMPAT_GFP_OF_SLAB_ITSELF))
		note_allocation(address, given, caller, FROM_SLAB, NULL);
}

static void __maybe_unused on_cache_alloc(void *data, unsigned long caller, const void *address,
					  struct kmem_cache *cache, gfp_t flags, int node)
{
	table->last_cache = cache;
	if (cache != table->ignored_cache)
		note_allocation(address, kmem_cache_size(cache), caller, FROM_SLAB, cache);
}

static void on_kfree(void *data, unsigned long caller, const void *address)
{
	note_free(address);
}

static void on_cache_free(void *data, unsigned long caller, const void *address,
			  const struct kmem_cache *cache)
{
	note_free(address);
}

static void on_page_alloc(void *data, struct page *page, unsigned int order, gfp_t flags, int type)
{
	WRITE_ONCE(table->page_allocations, table->page_allocations + 1);
	if (table->scope == LIVE_ALL)
		note_allocation(page, PAGE_SIZE << order, 0, FROM_PAGES, NULL);
}

/*
 * Removes all slab objects in a page that is being freed. The slab frees a page only when all its
 * objects are free, even if no tracepoint reported those frees.
 */
static void forget_objects_in(const struct page *page)
{
	const unsigned long key = key_of(page_address(page));
	struct hlist_node *next;
	struct object *object;
	unsigned long flags;

	raw_spin_lock_irqsave(&table_lock, flags);
	hash_for_each_possible_safe(table->buckets, object, next, node,
				    key) if (object->allocator == FROM_SLAB &&
					     key_of(object->address) == key) remove_object(object);
	raw_spin_unlock_irqrestore(&table_lock, flags);
}

static void on_page_free(void *data, struct page *page, unsigned int order)
{
	note_free(page);
	for (u32 i = 0; table->scope == LIVE_LONG_LIVED && i < 1U << order; i++)
		forget_objects_in(page + i);
}

static void on_percpu_alloc(void *data, PERCPU_ALLOC_ARGS(size_t size, void __percpu *address))
{
	note_allocation((const void __force *)address, size * num_possible_cpus(), 0, FROM_PERCPU,
			NULL);
}

static void on_percpu_free(void *data, void *base, int offset, void __percpu *address)
{
	note_free((const void __force *)address);
}

static struct hook hooks[] = {
	{ "kfree", on_kfree },
	{ "kmem_cache_free", on_cache_free },
	{ "mm_page_free", on_page_free },
	{ "percpu_free_percpu", on_percpu_free },
	{ "mm_page_alloc", on_page_alloc },
	{ "percpu_alloc_percpu", on_percpu_alloc },
	COMPAT_ALLOC_HOOKS,
};

static void free_table(void)
{
	kvfree(table);
	table = NULL;
}

/*
 * Finds the slab cache of struct sk_buff, so that its objects can be ignored. The cache is not
 * exported, but it is the only one from which skb_clone() allocates.
 */
static void ignore_skb_cache(void)
{
	struct sk_buff *skb = alloc_skb(0, GFP_KERNEL), *clone;

	if (!skb)
		return;
	local_irq_disable();
	clone = skb_clone(skb, GFP_ATOMIC);
	table->ignored_cache = table->last_cache;
	local_irq_enable();
	consume_skb(clone);
	consume_skb(skb);
}

int live_start(enum live_scope scope)
{
	int err;

	if (table)
		return -EBUSY;
	table = kvzalloc(sizeof(*table), GFP_KERNEL | __GFP_NOWARN);
	if (!table)
		return -ENOMEM;
	for (size_t i = 0; i < MAX_OBJECTS; i++)
		hlist_add_head(&table->objects[i].node, &table->spare);
	table->scope = scope;
	err = hooks_attach(hooks, ARRAY_SIZE(hooks));
	if (err)
		free_table();
	else if (scope == LIVE_LONG_LIVED)
		ignore_skb_cache();
	return err;
}

void live_stop(void)
{
	hooks_detach(hooks, ARRAY_SIZE(hooks));
	free_table();
}

void live_empty(void)
{
	struct hlist_node *next;
	struct object *object;
	unsigned int bucket;

	raw_spin_lock_irq(&table_lock);
	hash_for_each_safe(table->buckets, bucket, next, object, node)
		remove_object(object);
	memset(&table->counts, 0, sizeof(table->counts));
	raw_spin_unlock_irq(&table_lock);
}

void live_begin_pass(u32 pass)
{
	raw_spin_lock_irq(&table_lock);
	table->pass = pass;
	table->in_pass = (struct live_amount){};
	raw_spin_unlock_irq(&table_lock);
}

struct live_amount live_in_pass(void)
{
	struct live_amount amount;

	raw_spin_lock_irq(&table_lock);
	amount = table->in_pass;
	raw_spin_unlock_irq(&table_lock);
	return amount;
}

#ifdef CONFIG_KASAN_GENERIC
/*
 * Returns true if KASAN has marked the object as freed. KASAN's quarantine keeps a freed object
 * from being reused, so only the shadow memory can reveal a bulk free.
 */
static noinline __no_sanitize_address bool is_poisoned(const void *address)
{
	return *(const s8 *)kasan_mem_to_shadow(address) < 0;
}
#else
static bool is_poisoned(const void *address)
{
	return false;
}
#endif

/*
 * Returns false for an object that should not be counted after all: a page that now belongs to the
 * slab (whose objects are counted instead), or a slab object that KASAN shows as freed.
 */
static bool is_in_use(const struct object *object)
{
	if (object->allocator == FROM_PAGES)
		return !PageSlab((struct page *)object->address);
	return object->allocator != FROM_SLAB || !is_poisoned(object->address);
}

void live_count(struct live_counts *counts)
{
	struct hlist_node *next;
	struct object *object;
	unsigned int bucket;

	rcu_barrier();
	raw_spin_lock_irq(&table_lock);
	hash_for_each_safe(table->buckets, bucket, next, object, node)
		if (!is_in_use(object))
			remove_object(object);
	*counts = table->counts;
	raw_spin_unlock_irq(&table_lock);
}

/*
 * Finds a slab object whose cache claim_cache() has not searched yet, copies it to `taken`, and
 * marks the objects of that cache as searched. Returns false if there is no such object.
 */
static bool take_unclaimed(struct object *taken)
{
	struct object *object;
	bool is_found = false;
	unsigned int bucket;

	raw_spin_lock_irq(&table_lock);
	hash_for_each(table->buckets, bucket, object, node)
	{
		if (object->allocator != FROM_SLAB || object->was_claimed)
			continue;
		if (!is_found)
			*taken = *object;
		is_found = true;
		object->was_claimed = object->cache == taken->cache && object->size == taken->size;
	}
	raw_spin_unlock_irq(&table_lock);
	return is_found;
}

/*
 * Allocates every free object in the slab cache that `like` came from, and then frees them all
 * again. The slab asks for a new page only when it has handed out every free object or set it aside
 * for a CPU. So after the first new page, READY_OBJECTS more allocations are enough to get the
 * rest.
 */
static void claim_cache(const struct object *like, void **claimed)
{
	const u32 pages_before = READ_ONCE(table->page_allocations);
	u32 count = 0, beyond = 0;

	while (count < MOST_CLAIMED && beyond < READY_OBJECTS) {
		claimed[count++] = like->cache ? kmem_cache_alloc(like->cache, GFP_KERNEL) :
						 kmalloc(like->size, GFP_KERNEL);
		beyond += READ_ONCE(table->page_allocations) != pages_before;
	}
	while (count--)
		if (like->cache && claimed[count])
			kmem_cache_free(like->cache, claimed[count]);
		else
			kfree(claimed[count]);
}

int live_find_unseen_frees(void)
{
	struct object like;
	void **claimed;

	if (IS_ENABLED(CONFIG_KASAN_GENERIC))
		return 0;
	claimed = kvmalloc_array(MOST_CLAIMED, sizeof(*claimed), GFP_KERNEL);
	if (!claimed)
		return -ENOMEM;
	while (take_unclaimed(&like))
		claim_cache(&like, claimed);
	kvfree(claimed);
	return 0;
}
