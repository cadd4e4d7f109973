# SPDX-License-Identifier: GPL-2.0-only
load helpers
# bats file_tags=quick

@test "install honours PREFIX and DESTDIR, and uninstall takes it all away" {
	local root="$PWD/a root"
	local -a make=(make -s -C "$TESTS/.." -o "$BUILD/srv6ctl" -o "$BUILD/srv6bench" O="$BUILD" DESTDIR="$root" PREFIX=/opt/x)

	"${make[@]}" install
	"$root/opt/x/bin/srv6ctl" --version
	ls "$root"/opt/x/{bin/srv6bench,share/bash-completion/completions/srv6{ctl,bench}}
	for page in "$TESTS"/../man/*; do
		cmp "$page" "$root/opt/x/share/man/man${page##*.}/${page##*/}"
	done
	for name in {srv6ctl,srv6bench}/{docs,examples}; do
		diff -r "$TESTS/../${name#*/}" "$root/opt/x/share/doc/$name"
	done
	grep -x "PACKAGE_VERSION=$(srv6bench --version | cut -d' ' -f2)" "$root"/opt/x/src/srv6bench-*/dkms.conf
	"${make[@]}" uninstall
	silent find "$root" ! -type d
}

@test "the packages have the programs' version" {
	[[ $(head -n 1 "$TESTS/../debian/changelog") == *"($(srv6ctl --version | cut -d' ' -f2))"* ]]
}

@test "both programs are hardened" {
	for program in srv6ctl srv6bench; do
		run -0 readelf -W --dynamic --program-headers --dyn-syms "$BUILD/$program"
		[[ $output == *GNU_RELRO* && $output == *'NOW PIE'* && $output == *__stack_chk_fail* && $output == *printf_chk* ]]
	done
}

# bats test_tags=long
@test "a module for another kernel is refused, with what to do" {
	in_guest <<-END
		[[ ! -d \$files ]] || rmmod srv6bench
		export SRV6BENCH_MODULE=$(srv6bench lab --prepare --kernel 6.1 --json | jq -r '@sh "\(.module)"')
		fails 2 "another kernel: install the running kernel's headers" srv6bench run encap --on host
	END
}

# bats test_tags=long
@test "a module with no signature is refused, with what to do" {
	fails 2 'install srv6bench-dkms, enrol its key' srv6bench lab --append module.sig_enforce=1 -- \
		srv6bench run encap --on host
}
