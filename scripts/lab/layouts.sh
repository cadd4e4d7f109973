# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # build.sh sets the variables
# Helpers for relinking a UML kernel with its files' code and data in another order, which we call a
# layout. link-layout.sh uses them. A function's speed varies by several percent with its address,
# and any patch moves functions. With a single layout, that variation looks like an effect of the
# patch. With a new layout for each boot, it becomes noise, which the confidence interval covers.
#
# Only the linker script changes, so initcalls keep their order. The relinked images have no
# kallsyms, which is slow to generate, so they print plain addresses. lab/backtrace.c turns those
# into names with the ELF symbols.

# keep_objects DIR: adds the object files that relinking needs to the cache entry DIR, since the
# next build replaces them. They are hard links, so entries share the objects that a patch has not
# changed.
keep_objects() (
	cd "$build" || exit
	[[ -f vmlinux.a && -f linker/words ]] || exit 0
	shuffled_script 1 >/dev/null || exit 0
	mkdir -p "$1/objects/linker" "$1/objects/arch/um/kernel"
	find . \( -name 'module-*' -o -name tools -o -name scripts \) -prune -o \
		-name '*.[oa]' ! -name vmlinux.o ! -path './linker/*' -print0 | xargs -0 cp -l --parents -t "$1/objects"
	cp --parents linker/ptrace.o arch/um/kernel/vmlinux.lds "$1/objects"
	sed 's,.*/\(linker/ptrace\.o\)$,\1,' linker/words >"$1/objects/linker/words"
)

# shuffled_script SEED: prints a linker script for one layout. It fails if it does not recognise the
# kernel's own script.
#
# A file's position in the order and its offset in a page depend only on a hash of its name and the
# seed. Each file's code starts in a new page, at one of the page's 64 cache lines. The hash also
# divides the files into 32 groups, and each group starts on a 64 KiB boundary. So when a patch
# makes a file grow, other files seldom move. A layout then has nearly the same effect on the
# patched and the unpatched kernel, and that effect cancels out when they are compared.
shuffled_script() {
	ar t vmlinux.a | awk -v layout="$1" '
		BEGIN { for (i = 1; i < 128; i++) code[sprintf("%c", i)] = i }
		{
			hash = layout
			for (i = 1; i <= length($0); i++)
				hash = (hash * (8191 + 2 * layout) + code[substr($0, i, 1)]) % 16777213
			print hash, "vmlinux.a:" $0
		}' | sort -n | awk '
		function place(section, i, text) {
			for (i = 1; i <= count; i++)
				text = text " " files[i] "(" section ")"
			return text " "
		}
		function place_code(i, text) {
			for (i = 1; i <= count; i++) {
				boundary = group[i] == group[i - 1] ? 4096 : 65536
				text = text " . = ALIGN(" boundary ") + " offset[i] "; " files[i] "(.text)"
			}
			return text " . = ALIGN(65536); "
		}
		NR == FNR {
			files[++count] = $2
			group[count] = int($1 / 524288)
			offset[count] = $1 % 64 * 64
			next
		}
		/\*\(\.text\.hot/ && !text++ { sub(/\*\(\.text\.hot/, place_code() "&") }
		/\*\(\.data\)/ && !data++ { sub(/\*\(\.data\)/, place(".data") "&") }
		/^ *\*\(\.bss / && !bss++ { sub(/\*\(\.bss /, place(".bss") "&") }
		{ print }
		END { exit !text }' - arch/um/kernel/vmlinux.lds
}
