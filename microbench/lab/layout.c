// SPDX-License-Identifier: GPL-2.0-only
/*
 * Relinks kernels by running scripts/lab/link-layout.sh, which writes each image to an unlinked
 * file.
 */
#include <errno.h>
#include <pthread.h>
#include <sys/random.h>

#include "lab/embedded.h"
#include "lab/layout.h"

/*
 * The largest seed. The hash in layouts.sh multiplies by the seed, and the product must stay exact
 * in awk's floating-point numbers.
 */
#define SEEDS (1U << 20)

struct layout {
	const struct kernel *kernel;
	uint32_t seed;
	int image;
	pthread_t linker;
	struct srv6_error err;
};

/* The thread that links one layout. It returns NULL on failure. */
static void *link_one(void *arg)
{
	struct layout *layout = arg;
	const char *const args[] = { layout->kernel->root, pool_printf("%u", layout->seed), NULL };

	return embedded_run("link-layout.sh", args, layout->image, &layout->err);
}

static int start_link(struct machine_options *options, uint32_t seed, struct srv6_error *err)
{
	struct layout *layout = pool_alloc(1, sizeof(*layout));

	*layout = (struct layout){ options->kernel, seed, options->kind->open_layout(err) };
	if (layout->image < 0)
		return -1;
	if (pthread_create(&layout->linker, NULL, link_one, layout))
		not_null_or_exit(NULL);
	options->layout = layout;
	return 0;
}

int layouts_link(struct machine_options *const *sides, size_t count, struct srv6_error *err)
{
	uint32_t seed;
	int ret = 0;

	/*
	 * Relink either every side or none. A layout spreads the code over more pages, so it cannot
	 * be compared fairly with a kernel that was not relinked.
	 */
	for (size_t i = 0; i < count; i++) {
		if (!sides[i]->kind || !sides[i]->kind->open_layout)
			return 0;
		if (machine_prepare(sides[i], err))
			return -1;
		if (!sides[i]->kernel->has_objects)
			return 0;
	}
	if (getentropy(&seed, sizeof(seed)))
		return srv6_refused(err, errno, "cannot get a random number");
	for (size_t i = 0; !ret && i < count; i++)
		ret = start_link(sides[i], seed % SEEDS + 1, err);
	for (size_t i = 0; i < count; i++) {
		void *is_linked;

		if (!sides[i]->layout)
			continue;
		pthread_join(sides[i]->layout->linker, &is_linked);
		if (!ret && !is_linked) {
			*err = sides[i]->layout->err;
			ret = -1;
		}
	}
	return ret;
}

void layouts_drop(struct machine_options *const *sides, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (sides[i]->layout)
			close(sides[i]->layout->image);
		sides[i]->layout = NULL;
	}
}

const char *layout_image(const struct machine_options *options)
{
	return options->layout ? pool_printf("/proc/self/fd/%d", options->layout->image) :
				 options->kernel->image;
}
