# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # build.sh sets the variables
# How the build of a UML kernel differs from a plain `make ARCH=um`. Nothing here edits the source,
# so it works alike for every series and for the user's own tree.

# UML turns the compiler's built-in functions off, so that every small memcpy() is a call. x86-64
# has them on.
# shellcheck disable=SC2034 # build.sh's
UML_FLAGS=-fbuiltin
# shellcheck disable=SC2034
UML_ARGUMENTS=(
	# UML's large code model makes every call an indirect one. Only modules lie far enough away to need it.
	CFLAGS_KERNEL=-mcmodel=small
	# prepare_uml() writes this file in the build directory, where Kconfig runs.
	KBUILD_KCONFIG=Kconfig.lab
)

has_smp() {
	grep -qx CONFIG_SMP=y <<<"$wanted"
}

# Kconfig would only say that it has dropped the option.
check_uml_smp() {
	has_smp || return 0
	store_git grep -q '^config SMP$' "$tree" -- arch/um/Kconfig ||
		fail 1 "the UML of Linux $series has only one CPU; for several, use --on kvm or host, or a kernel whose UML has SMP, such as 7.3"
}

# Our own code, which is linked into the kernel.
uml_sources() {
	echo "$top/scripts/lab/uml-ptrace.c"
	! has_smp || echo "$top/scripts/lab/uml-ipi.c"
}

# What goes into the build besides its configuration and its arguments, for the name of its directory.
# Comments are left out, so that editing one does not make everybody build again.
uml_additions() {
	uml_sources | xargs -d '\n' grep -hvE '^(# |/[/*]| \*)' "$top/scripts/lab/um.kconfig"
}

# update_file FILE: writes stdin there, unless the file has just that. make goes by its time.
update_file() {
	cat >"$1.new"
	if cmp -s "$1.new" "$1"; then rm "$1.new"; else mv "$1.new" "$1"; fi
}

# The command that links the kernel differs from version to version. So the compiler is given an ld
# of ours, which adds our own code, and notes the whole command for layouts.sh.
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
	# libc runs gcov's constructors before UML has a task, and under lockdep their mutex needs one.
	[[ -z $sanitized ]] || echo --wrap=__gcov_init --defsym=__wrap___gcov_init=gcov_info_link >"$build/linker/gcov"
	[[ -f $build/linker/words ]] || rm -f "$build/vmlinux" "$build/vmlinux.unstripped"
}

prepare_uml() {
	prepare_linker || return
	cat "$work/tree/Kconfig" "$top/scripts/lab/um.kconfig" | update_file "$build/Kconfig.lab"
}
