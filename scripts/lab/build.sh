# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # common.sh and source.sh set the variables
# Builds a kernel from source. All sources of one kernel series, such as 6.12, share one work tree,
# and one build directory for each configuration. So every build but the first is incremental. The
# built kernel is then stored in the cache, under a hash of all its inputs.

UNUSED_DAYS=30
# The disk space for the work tree of one series, and for the build directory of a small kernel.
TREE_MB=2000
BUILD_MB=400
SMALL_FILES=1000
# gcov instruments only the network stack, which keeps the rest of the kernel fast.
# shellcheck disable=SC2016 # make expands it, in each directory
GCOV_ARGUMENT='GCOV_PROFILE=$(if $(filter net net/% drivers/net drivers/net/%,$(obj)),y,n)'

# Runs the kernel's make in a fixed environment, so that the same source gives the same image for
# every user and at any time.
kbuild() {
	env -u MAKEFLAGS -u MAKELEVEL -u KBUILD_OUTPUT -u KCONFIG_CONFIG -u LOCALVERSION \
		KBUILD_BUILD_USER=srv6bench KBUILD_BUILD_HOST=lab KBUILD_BUILD_VERSION=1 \
		KBUILD_BUILD_TIMESTAMP='Thu Jan  1 00:00:00 UTC 1970' \
		make -C "$work/tree" O="$build" -j"$(nproc)" ARCH="$arch" "${make_arguments[@]}" "$@"
}

# Passes make's output through, and shows the progress on stderr. It estimates the time left from
# $expected, the number of files in a full build. An incremental build may need much less.
show_progress() {
	local line files=0 next=0 start=$SECONDS left=''
	while IFS= read -r line; do
		echo "$line"
		[[ $line == '  CC '* ]] || continue
		files=$((files + 1)) left=''
		((files < 50 || files >= expected)) ||
			left=", up to $(((SECONDS - start) * (expected - files) / files / 60 + 1)) min left"
		if [[ -t $terminal ]]; then
			printf '\r%4d files%s: %.45s\033[K' "$files" "$left" "${line##* }" >&"$terminal"
		elif ((files >= next + 250)); then
			next=$files
			say "$files files compiled$left" 2>&"$terminal"
		fi
	done
	[[ ! -t $terminal ]] || printf '\r\033[K' >&"$terminal"
}

# Sets $expected to the most files that a build can compile. That is the number of objects after the
# last build, or else the usual number for a small kernel.
count_expected() {
	expected=$(grep -sc '\.o$' "$build/.manifest") || expected=0
	((expected)) || [[ $config != small ]] || expected=$SMALL_FILES
}

# Passes make's output through, and saves each object's warnings in a file next to the object. An
# incremental build compiles only a few objects, but those files still give the warnings of the
# whole source.
record_warnings() {
	local line record=/dev/null
	while IFS= read -r line; do
		echo "$line"
		if [[ $line == '  CC '* ]]; then
			record=$build/${line##* }.warnings
			[[ ! -e $record ]] || rm "$record"
		elif [[ $line == *:[0-9]*': warning: '* ]]; then
			echo "${line#"$work/tree/"}" >>"$record"
		fi
	done
}

compile() {
	COMPILER_PATH=$build/linker kbuild --output-sync=target "$target" modules 2>&1 |
		record_warnings | show_progress
}

# Prints the options that enable every CPU mitigation, as Debian does, except the one that turns AVX
# off. allnoconfig would enable none. The names are read from the source, so that this also works
# for future kernels.
mitigations_config() {
	store_git cat-file blob "$tree:arch/x86/Kconfig" |
		awk '$1 == "config" && $2 ~ /^MITIGATION_/ && $2 !~ /_FORCE$/ { print "CONFIG_" $2 "=y" }'
}

wanted_config() {
	if [[ $config == small ]]; then
		cat "$top/scripts/lab/small.config"
		if [[ $arch == x86_64 ]]; then
			cat "$top/scripts/lab/small-x86_64.config"
			mitigations_config
		fi
		# In old kernels, allnoconfig turns EMBEDDED and EXPERT on. That makes many options
		# that we need optional, and allnoconfig then turns those off.
		[[ $series != [2-5].* ]] || printf '# CONFIG_%s is not set\n' EMBEDDED EXPERT
	else
		# Drop a distribution's signing keys, which we do not have, and its debug
		# information, which is slow to build.
		zcat -f -- "$config" | sed '1s/^\xef\xbb\xbf//; s/\r$//' |
			grep -vE '^CONFIG_(SYSTEM_(TRUSTED|REVOCATION)_KEYS|MODULE_SIG|DEBUG_INFO)' || true
	fi
	cat "$top/scripts/lab/"{lab,"$arch"}.config
	[[ -z $sanitized ]] || cat "$top/scripts/lab/sanitize.config"
	[[ -z $sanitized || $arch == um ]] || cat "$top/scripts/lab/sanitize-x86_64.config"
	# Before 6.3, tracepoints need SRCU but do not select it. INOTIFY_USER selects it.
	[[ $series != @([2-5].*|6.[0-2]) ]] || echo CONFIG_INOTIFY_USER=y
	[[ -z $additions ]] || sed -E 's/^(CONFIG_\w+)=n$/# \1 is not set/' <<<"$additions"
}

# Drops the --config-add options that the small configuration already has, so that they do not cause
# another full build.
drop_needless_additions() {
	local options

	options=$(cut -d = -f 1 <<<"$additions" | sort | uniq -d)
	[[ -n $options ]] || additions=$(grep -vxFf "$top/scripts/lab/small.config" <<<"$additions") || true
}

# dependencies_of OPTION: prints the option's "depends on" lines from Kconfig, for an error message.
# Fails if there is no such option.
dependencies_of() {
	local pattern="^(menu)?config ${1#CONFIG_}\$" files

	files=$(grep -rlE --include='Kconfig*' "$pattern" "$work/tree") || return
	# shellcheck disable=SC2016 # awk expands $0
	xargs -d '\n' awk -v pattern="$pattern" '/^[a-z]/ { inside = $0 ~ pattern }
		inside && sub(/^[ \t]+depends on /, "") { printf "; it depends on %s", $0 }' <<<"$files"
}

# comes_later OPTION: succeeds if Kconfig has the option at the end of the patch series. If this
# source lacks the option, a later commit of the series then adds it.
comes_later() {
	[[ -n $tip ]] && store_git grep -q --text -E "^(menu)?config ${1#CONFIG_}\$" "$tip" -- '*Kconfig*'
}

# Fails unless every --config-add option took effect. Kconfig silently drops an option that it does
# not know, or whose dependencies are not met.
check_additions() {
	local line option got needs

	while IFS= read -r line; do
		option=${line%%=*}
		if ! needs=$(dependencies_of "$option"); then
			comes_later "$option" || fail 1 "--config-add: $title has no option $option"
			continue
		fi
		got=$(grep "^$option=" "$build/.config") || got=$option=n
		[[ $got != "$line" ]] || continue
		[[ $got == "$option=n" ]] || needs='; another option may select it'
		fail 1 "--config-add: Kconfig dropped $line, and has $got$needs"
	done <<<"$additions"
}

# Creates new.config from the options on stdin, with every other option turned off if possible.
configure_only() {
	cat >"$build/wanted.config"
	kbuild KCONFIG_ALLCONFIG="$build/wanted.config" KCONFIG_CONFIG=new.config allnoconfig
}

# Configures the small kernel. An added option such as EXPERT makes many other options optional,
# even TTY, and allnoconfig would turn those off. So this first configures without the additions,
# and then requests all the resulting options together with the additions.
configure_small() {
	local plain

	additions='' wanted_config | configure_only || return
	[[ -n $additions ]] || return 0
	plain=$(grep '=[ym]$' "$build/new.config")
	printf '%s\n' "$plain" "$wanted" | configure_only
}

# Succeeds if the build directory was configured for a source with the same Kconfig files, which is
# the usual case.
is_configured() {
	local earlier

	[[ -f $build/.config ]] && read -r earlier 2>/dev/null <"$build/configured" &&
		store_git diff-tree -r --quiet "$earlier" "$tree" -- '*Kconfig*' Makefile scripts/
}

configure() {
	mkdir -p "$build"
	[[ $arch != um ]] || prepare_uml || return
	! is_configured || return 0
	rm -f "$build/configured"
	if [[ $config == small ]]; then
		configure_small
	else
		echo "$wanted" >"$build/new.config"
		kbuild KCONFIG_CONFIG=new.config olddefconfig
	fi || return
	cmp -s "$build/new.config" "$build/.config" || cp "$build/new.config" "$build/.config"
	echo "$tree" >"$build/configured"
}

check_out() {
	index=$work/index
	mkdir -p "$work/tree"
	rm -f "$index.lock"
	# After an interrupted checkout, the index does not match the files, but git would trust it.
	# So discard the index.
	[[ ! -e $work/checking-out ]] || rm -f "$index"
	store_git ls-files &>/dev/null || rm -f "$index"
	touch "$work/checking-out"
	store_git --work-tree="$work/tree" read-tree --reset -u "$tree" && rm "$work/checking-out"
}

# Deletes the files that have changed since the last build. make would take a truncated object for
# an up-to-date one, and the failure would then be blamed on the source.
drop_changed_objects() {
	[[ -f $build/.manifest ]] || return 0
	changed_files "$build" | env -C "$build" xargs -rd '\n' rm -f
	rm "$build/.manifest"
}

# keep_gcov_notes ARCHIVE: saves the .gcno files, which map gcov's counters to source lines. The
# next build would overwrite them.
keep_gcov_notes() {
	env -C "$build" find . -name '*.gcno' -printf '%P\0' | tar -C "$build" --null -T - -I 'gzip -1' -cf "$1"
}

# Prints the compiler's warnings for this source. It skips objects whose C file is missing, since
# the shared build directory may hold objects of another source.
list_warnings() {
	local record

	find "$build" -name '*.o.warnings' -printf '%P\n' | while IFS= read -r record; do
		[[ ! -e $work/tree/${record%.o.warnings}.c ]] || cat "$build/$record"
	done
}

# Prints a hash of the kernel's code and data, and of its modules. It leaves out the ELF notes,
# whose build id changes even if only a comment has changed.
hash_code() {
	objcopy -O binary --wildcard -R '.note*' "$build/vmlinux" "$scratch/code"
	find "$scratch/kernel" -name '*.ko' | sort | xargs -d '\n' cat "$scratch/code" | short_hash
}

# build_into DIR: builds the kernel, and stores it as the cache entry DIR.
build_into() {
	report_damage "$1"
	need_writable "a build of $title"
	need_plain_path
	need_to_build
	lock "$work" "a build of $title"
	! is_whole "$1" || return 0
	if [[ ! -d $work/tree ]]; then
		need_room $((TREE_MB + BUILD_MB)) "to build $title"
	elif [[ ! -d $build ]]; then
		need_room "$BUILD_MB" "to build $title"
	fi

	if [[ -d $build ]]; then
		say "building $title"
	else
		say "building $title; the first build takes minutes"
	fi
	exec {terminal}>&2
	quietly "cannot check out $source; if the cache is damaged, delete $store" check_out
	count_expected
	drop_changed_objects
	blame=3 quietly "cannot configure $title" configure
	[[ -z $additions ]] || check_additions
	[[ $arch == um ]] || check_config "$title"
	blame=3 quietly "$title does not build" compile
	mkdir "$scratch/kernel"
	blame=3 quietly "the module does not build for $title" env OBJECTS="$build/module-$(module_id)" bash "$top/scripts/build-module.sh" \
		"$build" "$scratch/kernel/srv6bench.ko" "${make_arguments[@]}"
	quietly "cannot collect the modules of $title" \
		kbuild INSTALL_MOD_PATH="$scratch/kernel" INSTALL_MOD_STRIP=1 modules_install
	cp "$build/vmlinux" "$scratch/kernel"
	if [[ $arch == um ]]; then
		strip --strip-debug -o "$scratch/kernel/image" "$build/vmlinux"
	else
		cp "$build/$image" "$scratch/kernel/image"
	fi
	[[ $arch != um || -n $sanitized ]] || keep_objects "$scratch/kernel"
	[[ -z $sanitized ]] || keep_gcov_notes "$scratch/kernel/gcov-notes.tar.gz"
	list_warnings | sort -u >"$scratch/kernel/warnings"
	hash_code >"$scratch/kernel/code"
	cp "$build/include/config/kernel.release" "$build/.config" "$scratch/kernel"

	write_manifest "$build"
	publish "$scratch/kernel" "$1"
	find "${1%/*}" -mindepth 1 -maxdepth 1 -mtime "+$UNUSED_DAYS" -exec rm -rf {} +
}

need_to_build() {
	local program
	for program in make flex bison bc; do
		need "$program" "$program"
	done
	need depmod kmod
}

# use_source um|x86_64 small|CONFIG COMPILER: builds the source $tree, unless the cache already has
# that kernel.
use_source() {
	local arch=$1 config=$2 cc=$3 target=bzImage series recipe wanted work title terminal expected
	# -g1 records source lines and inlined functions for `explain`, and does not change the
	# code.
	local flags=-g1
	local -a make_arguments

	need "$cc" "$cc"
	image=arch/x86/boot/bzImage
	[[ $arch != um ]] || target=vmlinux image=vmlinux
	if [[ $config == small ]]; then
		# Align functions, so that a patch does not shift all later functions within their
		# cache lines.
		flags+=' -falign-functions=64'
		# This is the W=1 warning that patches most often add. The rest of W=1 would slow
		# the build.
		flags+=' -Wunused-but-set-variable'
	else
		[[ -f $config ]] || fail 1 "--config takes 'small' or a file, and there is no file $config"
		zgrep -q '^CONFIG_' -- "$config" || fail 1 "$config is not a kernel configuration"
	fi
	make_arguments=("CC=$cc" "KCFLAGS=$flags")
	[[ $arch != um ]] || make_arguments=("CC=$cc" "KCFLAGS=$flags $UML_FLAGS" "${UML_ARGUMENTS[@]}")
	[[ -z $sanitized ]] || make_arguments+=("$GCOV_ARGUMENT")
	series=$(store_git cat-file blob "$tree:Makefile" |
		awk '$1 == "VERSION" { major = $3 } $1 == "PATCHLEVEL" { print major + 0 "." $3 + 0 }') ||
		store_is_damaged
	[[ $config != small ]] || drop_needless_additions
	wanted=$(wanted_config)
	[[ $arch != um ]] || check_uml_smp
	recipe=$arch-$({
		grep -v '^# [^C]' <<<"$wanted"
		echo "${make_arguments[@]}"
		"$cc" --version
		[[ $arch != um ]] || uml_additions
	} | short_hash)

	work=$cache/work/$series
	build=$work/$recipe
	title="Linux $series for $arch${sanitized:+ with sanitizers}"
	root=$cache/kernels/$series-$recipe-${tree::12}-$(module_id)
	is_whole "$root" || build_into "$root"
	[[ ! -w $root ]] || touch "$root"
	# shellcheck disable=SC2034 # the caller reads these
	release=$(<"$root/kernel.release") image=$root/image module=$root/srv6bench.ko
}
