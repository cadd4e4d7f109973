# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # build.sh sets the variables
# Links a UML kernel again, with its files' code and data in other orders. Where a function lies
# changes its time by several percent, and any patch moves functions. Measured on one layout, that
# passes for the patch's own effect. Measured on another at each boot, it is part of the interval.
#
# Only the linker script changes, so initcalls keep their order. These images have no kallsyms,
# which is slow to make, so they print bare addresses. lab/backtrace.c names those from the ELF symbols.

# Each takes 9 MB and half a second. They are made in sets, so that few numbers of runs need a build.
LAYOUTS_IN_A_SET=16
MOST_LAYOUTS=128

# layouts_for BOOTS
layouts_for() {
	local layouts=$LAYOUTS_IN_A_SET
	while ((layouts < $1 && layouts < MOST_LAYOUTS)); do
		layouts=$((2 * layouts))
	done
	echo "$layouts"
}

# shuffled_script LAYOUT: a file's order and its place in a page depend only on its name. Each file's
# code starts in a page of its own, and each group of files in a new 64 KiB. So a file that grows
# seldom moves another, and most of a layout's effect is the same on both sides, and cancels.
shuffled_script() {
	awk -v layout="$1" '
		BEGIN { for (i = 1; i < 128; i++) code[sprintf("%c", i)] = i }
		{
			hash = layout
			for (i = 1; i <= length($0); i++)
				hash = (hash * (8191 + 2 * layout) + code[substr($0, i, 1)]) % 16777213
			print hash, $0
		}' linker/objects | sort -n | awk '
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

# link_layout LAYOUT OUTPUT
link_layout() {
	local word
	local -a words=()
	shuffled_script "$1" >"linker/$1.lds" || return
	while IFS= read -r word; do
		case $word in
		*vmlinux.lds) words+=("${word%%[./]*}linker/$1.lds") ;;
		*kallsyms*.o) [[ ! -f .tmp_vmlinux0.kallsyms.o ]] || words+=(.tmp_vmlinux0.kallsyms.o) ;;
		*) words+=("$word") ;;
		esac
	done <linker/words
	ld "${words[@]}" --strip-debug -o "$2"
}

# link_layouts IMAGE: makes IMAGE.1 and so on. If it cannot, results say that they had one layout.
link_layouts() (
	local layout failed=''
	local -a links=()
	cd "$build" || exit
	[[ -f vmlinux.a && -f linker/words ]] || exit 0
	ar t vmlinux.a | sed 's,^,vmlinux.a:*,' >linker/objects
	for ((layout = 1; layout <= layouts; layout++)); do
		link_layout "$layout" "$1.$layout" &>/dev/null &
		links+=($!)
		((layout % LAYOUTS_IN_A_SET == 0)) || continue
		for link in "${links[@]}"; do
			wait "$link" || failed=yes
		done
		links=()
	done
	[[ -z $failed ]] || rm -f "$1".*
)
