# SPDX-License-Identifier: GPL-2.0-only
# Tests of the forms in which a patch series can be given. Nothing is built, so a repository of a
# few files stands in for the Linux repository.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers

SUBJECTS='["net: the first", "net: größer, with a subject so long that mail must fold it over two lines", "net: <b>#3</b>"]'

in_tree() {
	git -C linux -c user.name=test -c user.email=test@localhost "$@"
}

make_series() {
	local subject
	export XDG_CACHE_HOME=$PWD/cache GIT_CEILING_DIRECTORIES=$PWD/..
	mkdir -p linux/net
	seq 40 | tee linux/{Makefile,Kconfig,net/Kconfig} >linux/net/a.c
	in_tree init -q -b net-next
	in_tree add .
	in_tree commit -qm base
	in_tree checkout -q -b work --track net-next
	while IFS= read -r subject; do
		echo "x = \"$subject\";  " >>linux/net/a.c
		in_tree commit -qam "$subject"
	done < <(jq -r '.[]' <<<"$SUBJECTS")
	in_tree format-patch -q --cover-letter -o ../series net-next
	TREES=$(in_tree log --reverse --format=%T net-next.. | jq -Rn '[inputs]')
}

# lists ARGUMENT...: checks that review finds the three commits, each with the right source tree.
lists() {
	run -0 --separate-stderr srv6bench review --dry-run --json "$@"
	holds "(.commits | map(.subject)) == $SUBJECTS and (.commits | map(.tree)) == $TREES"
}

# as_mail FILE ENCODING: prints the patch as a MIME mail, in base64 or quoted-printable.
as_mail() {
	sed -n '/^$/q; /^Content-\|^MIME/d; p' "$1"
	printf '%s\n' 'MIME-Version: 1.0' 'Content-Type: text/plain; charset=utf-8' "Content-Transfer-Encoding: $2" ''
	if [[ $2 == base64 ]]; then
		sed '1,/^$/d; s/$/\r/' "$1" | base64
	else
		sed '1,/^$/d; s/=/=3D/g; s/ $/=20/; s/^+x/+=\nx/' "$1"
	fi
	echo
}

@test "a series is the same as a range, a directory, files, a mailbox or stdin, and the tree is only read" {
	make_series
	cat series/* >all.mbox
	gzip -k all.mbox
	find linux -exec touch -d '1 hour ago' {} +
	touch -d '1 minute ago' stamp
	lists net-next..HEAD --kernel linux
	lists net-next... --kernel linux
	lists series --kernel linux
	lists series/*.patch --kernel linux --rev net-next
	lists --patch series/*.patch encap --kernel linux
	lists all.mbox.gz --kernel linux
	lists - --kernel linux <all.mbox
	lists <(cat all.mbox) --kernel linux
	lists net-next..HEAD~ series/0003* --kernel linux
	(cd linux/net && lists && lists ../../series)
	silent find linux -newer stamp
}

@test "mail is decoded, and a thread is put in order without its replies" {
	make_series
	in_tree checkout -q net-next
	{
		as_mail series/0003* base64
		cat series/0000* && sed -n '/^diff/,$p' series/0001*
		sed 's/^Subject: /&Re: /' series/0001*
		sed 's/^Subject: /&[EXTERNAL] AW: /' series/0001*
		as_mail series/0002* quoted-printable
		as_mail series/0001* quoted-printable
	} | sed -E 's/^From [0-9a-f]{40}/From list@localhost/; s/^Subject: /&[a-list] /' >thread
	lists thread --kernel linux
	printf '\xef\xbb\xbf%s' "$(sed 's/$/\r/' thread)" >'saved on Windows.txt'
	lists 'saved on Windows.txt' --kernel linux
}

@test "a range starts where it left its upstream, and one revision is one commit" {
	make_series
	in_tree checkout -q net-next
	echo more >>linux/Makefile
	in_tree commit -qam 'upstream goes on'
	lists net-next..work --kernel linux
	holds '.base | endswith("(\"base\")")'
	run -0 srv6bench review --dry-run work~2 --kernel linux
	[[ ${lines[*]:1} == '[1/1] net: the first' ]]
}

@test "with no series, uncommitted edits come first, and files beside the source are none" {
	make_series
	cd linux
	touch notes.txt review.html
	echo new >net/b.c
	lists
	echo edit >>net/a.c
	run -0 srv6bench review --dry-run - < <(git diff)
	[[ ${lines[0]} != *uncommitted* && ${lines[1]} == '[1/1] stdin' ]]
	run -0 --separate-stderr srv6bench review --dry-run --json
	git add net
	holds ".commits == [{commit: null, subject: \"uncommitted edits\", tree: \"$(git write-tree)\"}]"
}

@test "a bad series is refused with its cause, before anything is built" {
	make_series
	local -a review=(srv6bench review --kernel linux)
	echo words >words.txt
	mkdir empty
	sed '/^diff/,$d' series/0002* >cut.patch
	sed '/^+x/,$d' series/0001* >short.patch
	fails 1 'no such file, and linux has no such revision' "${review[@]}" missing.patch
	fails 1 'no such revision or range' "${review[@]}" net-nxet..HEAD
	fails 1 'has no commit' "${review[@]}" HEAD..net-next
	fails 1 'no parent' "${review[@]}" net-next
	fails 1 'cannot go with --rev' "${review[@]}" net-next..HEAD --rev HEAD
	fails 1 'words.txt holds no patch' "${review[@]}" words.txt
	fails 1 'empty holds no patch' "${review[@]}" empty
	fails 1 'only a cover letter' "${review[@]}" series/0000*
	fails 1 'the input is empty' "${review[@]}" - </dev/null
	fails 1 'has no diff; it may be cut off' "${review[@]}" cut.patch
	fails 1 'stdin lacks patch 2/3' "${review[@]}" - < <(cat series/000[013]*)
	fails 1 'has two mails with number 2' "${review[@]}" - < <(cat series/* series/0002*)
	fails 1 'is the output of git log' "${review[@]}" - < <(in_tree log -p net-next..)
	fails 1 "unknown scenario 'HEAD'" "${review[@]}" --dry-run HEAD~2 HEAD
	fails 1 'corrupt patch' "${review[@]}" short.patch
	fails 1 'does not apply' "${review[@]}" series/0001* series/0003* --rev net-next
	fails 1 'It is there already' "${review[@]}" series/0003* --rev HEAD
	fails 1 'the series has only 3' "${review[@]}" series --commit 4
	fails 1 "unknown scenario 'encpa'" "${review[@]}" series encpa
	fails 1 'would overwrite the patch' "${review[@]}" --html series/*.patch
	fails 1 'needs a git repository of Linux' srv6bench review net-next..HEAD
	fails 1 'give a series' srv6bench review
	in_tree checkout -q net-next
	fails 1 'has no upstream' "${review[@]}"
	in_tree checkout -q -b idle --track work
	fails 1 'nothing to review' "${review[@]}"
	[[ ! -e cache/srv6bench/work ]]
}

@test "ab, check, explain and sweep read a series in the same way" {
	local command
	make_series
	fails 1 "--without: the series has no commit '4'" srv6bench check --kernel linux --patch series --without 4
	for command in 'ab encap' check 'explain encap' 'sweep encap'; do
		read -ra command <<<"$command"
		fails 1 '0003-net-b-3-b.patch does not apply' srv6bench "${command[@]}" --kernel linux --rev net-next \
			--patch series/000[013]*.patch --on uml
		fails 1 'the series has only 3' srv6bench "${command[@]}" --kernel linux --rev net-next.. --commit 4 --on uml
		fails 1 'only a cover letter' srv6bench "${command[@]}" --kernel linux --patch - --on uml < <(cat series/0000*)
	done
}
