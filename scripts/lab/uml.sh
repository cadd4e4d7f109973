# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # build.sh sets the variables
# The ways in which the lab's build of a UML kernel differs from a plain `make ARCH=um`. Nothing
# here edits the kernel's source, so it works for every series and for the user's own tree.

# UML turns the compiler's built-in functions off, so that every small memcpy() is a call. Turn them
# on, as x86-64 does.
# shellcheck disable=SC2034 # build.sh reads it
UML_FLAGS=-fbuiltin
# shellcheck disable=SC2034
UML_ARGUMENTS=(
	# UML's large code model makes every call indirect. Only modules are loaded too far from the
	# kernel for direct calls, so build the kernel itself with the small model.
	CFLAGS_KERNEL=-mcmodel=small
	# prepare_uml() writes this file in the build directory, where Kconfig runs.
	KBUILD_KCONFIG=Kconfig.lab
)

has_smp() {
	grep -qx CONFIG_SMP=y <<<"$wanted"
}

# Fails with a clear message if SMP is wanted and this version of UML lacks it. Otherwise the user
# would only be told that Kconfig has dropped the option.
check_uml_smp() {
	has_smp || return 0
	store_git grep -q '^config SMP$' "$tree" -- arch/um/Kconfig ||
		fail 1 "the UML of Linux $series has only one CPU; for several, use --on kvm or host, or a kernel whose UML has SMP, such as 7.3"
}

# Prints the paths of our C files that are linked into the kernel.
uml_sources() {
	echo "$top/scripts/lab/uml-ptrace.c"
	! has_smp || echo "$top/scripts/lab/uml-ipi.c"
}

# Prints the code that we add to a UML kernel, which goes into the hash that names the build
# directory. It leaves out comments, so that editing a comment does not make everybody rebuild.
uml_additions() {
	uml_sources | xargs -d '\n' grep -hvE '^(# |/[/*]| \*)' "$top/scripts/lab/um.kconfig"
}

# update_file FILE: writes stdin to the file, unless the contents are the same. That keeps the
# file's time, so make does not rebuild.
update_file() {
	cat >"$1.new"
	if cmp -s "$1.new" "$1"; then rm "$1.new"; else mv "$1.new" "$1"; fi
}

# The command that links the kernel differs between versions. So we give the compiler a wrapper
# around ld, which adds our code to the link, and records the whole command for layouts.sh.
prepare_linker() {
	mkdir -p "$build/linker"
	uml_sources | xargs -d '\n' "$cc" -O2 -r -nostdlib -o "$build/linker/ptrace.o" || return
	nm "$build/linker/ptrace.o" | sed -n 's/.* T __wrap_/--wrap=/p' >"$build/linker/wraps"
	cat >"$build/linker/ld" <<-'END'
		#!/bin/sh
		case "$*" in *vmlinux.lds*)
			set -- $(cat "${0%/*}/wraps") "${0%/*}/ptrace.o" "$@"
			[ ! -e "${0%/*}/gcov" ] || set -- "@${0%/*}/gcov" "$@"
			printf '%s\n' "$@" >"${0%/*}/words"
		esac
		exec ld "$@"
	END
	chmod +x "$build/linker/ld"
	# libc runs gcov's constructors before UML has a current task. They take a mutex, which
	# under lockdep needs a current task. So make them call gcov_info_link() directly, which
	# takes no mutex.
	[[ -z $sanitized ]] || echo --wrap=__gcov_init --defsym=__wrap___gcov_init=gcov_info_link >"$build/linker/gcov"
	[[ -f $build/linker/words ]] || rm -f "$build/vmlinux" "$build/vmlinux.unstripped"
}

prepare_uml() {
	prepare_linker || return
	cat "$work/tree/Kconfig" "$top/scripts/lab/um.kconfig" | update_file "$build/Kconfig.lab"
}
