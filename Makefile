# SPDX-License-Identifier: GPL-2.0-only
# Everything is built under $(O). `make help` lists the targets.

O ?= build
KDIR ?= /lib/modules/$(shell uname -r)/build
PKG_CONFIG ?= pkg-config
PREFIX ?= /usr/local
# Debian's hardening flags, for builds that dpkg-buildflags does not reach.
CFLAGS ?= -O2 -g -fstack-protector-strong -Werror=format-security -fPIE
CPPFLAGS ?= -D_FORTIFY_SOURCE=2
LDFLAGS ?= -pie -Wl,-z,relro -Wl,-z,now
VERSION := $(shell sed -n 's/.* SRV6_VERSION "\(.*\)"/\1/p' include/srv6/version.h)

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter -Wno-missing-field-initializers
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -U_FORTIFY_SOURCE

CTL_PACKAGES := libnl-3.0 libnl-route-3.0 libmnl jansson libbpf
BENCH_PACKAGES := $(CTL_PACKAGES) libarchive libzmq nettle libdw libpcap
# Debian 12 has no pkg-config file for Zydis.
BENCH_LIBS = $(call libs,$(BENCH_PACKAGES)) -lZydis -pthread -lm
# pkg-config runs only when a recipe does, so that `make demo` can install the libraries first.
includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
libs = $(shell $(PKG_CONFIG) --libs $(1))

LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)
CTL_SOURCES := $(wildcard cli/*.c)
BENCH_SOURCES := $(wildcard microbench/*/*.c microbench/*/*/*.c) kmod/stats.c
UNIT_SOURCES := $(wildcard tests/unit/*.c tests/tools/*.c tests/fuzz/*.c)
# These files are not part of our programs. They are linked into a UML kernel, or preloaded by a test.
LONE_SOURCES := $(wildcard scripts/lab/*.c) $(wildcard tests/preload/*.c)
USER_SOURCES := $(LIB_SOURCES) $(CTL_SOURCES) $(BENCH_SOURCES) $(UNIT_SOURCES) $(LONE_SOURCES)
EMBEDDED := $(sort $(wildcard kmod/* include/srv6bench/* scripts/lab/*) scripts/build-module.sh)

objects = $(patsubst %.c,$(O)/obj/%.o,$(1))
UNITS := $(filter-out %/replay,$(patsubst tests/%.c,$(O)/%,$(UNIT_SOURCES)))
HARNESSES := $(filter $(O)/fuzz/%,$(UNITS))

BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE -Iinclude -Ilib/engine -Ilib/doctor $(WARNINGS)
EMBEDDED_FLAGS = -DEMBEDDED_FILE='"$(O)/embedded.tar"' -DEMBEDDED_ID=\"$$(sha256sum <$(O)/embedded.tar | cut -c -12)\"
LINK = $(CC) $(CFLAGS) $(EXTRA_FLAGS) $(LDFLAGS) -o $@ $^

all: srv6ctl srv6bench ## build both programs
srv6ctl: $(O)/srv6ctl ## build srv6ctl, which needs only libnl, libmnl, jansson, libbpf and uthash
srv6bench: $(O)/srv6bench ## build srv6bench, which also needs libarchive, libzmq, nettle, libdw, libpcap and Zydis
units: $(UNITS) $(call objects,$(LONE_SOURCES))
harnesses: $(HARNESSES)

kmod: ## build the module for the running kernel or for KDIR=
	@mkdir -p $(O)
	scripts/build-module.sh '$(KDIR)' $(O)/srv6bench.ko

have-ctl: PACKAGES := $(CTL_PACKAGES)
have-bench: PACKAGES := $(BENCH_PACKAGES)
have-ctl have-bench:
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES) || \
		{ echo 'A library is missing. README.md names the packages.' >&2; exit 1; }

$(call objects,$(LIB_SOURCES) $(CTL_SOURCES)): | have-ctl
$(call objects,$(BENCH_SOURCES) $(UNIT_SOURCES)): | have-bench
$(call objects,$(BENCH_SOURCES) $(UNIT_SOURCES)): OWN_FLAGS = -Imicrobench -Itests/fuzz -pthread $(call includes,libarchive libzmq nettle)
$(O)/obj/microbench/lab/embedded.o: OWN_FLAGS += $(EMBEDDED_FLAGS)
$(O)/obj/microbench/lab/embedded.o: $(O)/embedded.tar

$(O)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo '  CC  $<'
	@$(CC) $(BASE_FLAGS) $(OWN_FLAGS) $(call includes,$(CTL_PACKAGES)) $(CPPFLAGS) $(CFLAGS) \
		$(EXTRA_FLAGS) -MMD -MP -c -o $@ $<

$(O)/embedded.tar: $(EMBEDDED)
	@mkdir -p $(@D)
	@tar -cf $@ --format=ustar --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=644 $^

$(O)/libsrv6.a: $(call objects,$(LIB_SOURCES))
$(O)/libbench.a: $(call objects,$(filter-out microbench/cmd/main.c,$(BENCH_SOURCES)))
$(O)/libsrv6.a $(O)/libbench.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(O)/srv6ctl: $(call objects,$(CTL_SOURCES)) $(O)/libsrv6.a
	@echo '  LD  $@'
	@$(LINK) $(call libs,$(CTL_PACKAGES)) -pthread

$(O)/srv6bench: $(call objects,microbench/cmd/main.c) $(O)/libbench.a $(O)/libsrv6.a
	@echo '  LD  $@'
	@$(LINK) $(BENCH_LIBS)

$(UNITS): $(O)/%: $(O)/obj/tests/%.o $(O)/libbench.a $(O)/libsrv6.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(EXTRA_FLAGS) $(LDFLAGS) $(OWN_LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) \
		$(call libs,cmocka) $(BENCH_LIBS)

$(O)/preload/%.so: tests/preload/%.c
	@mkdir -p $(@D)
	@$(CC) $(BASE_FLAGS) -O2 -fPIC -shared -o $@ $<

# Without libFuzzer, a harness replays the files that it is given.
$(HARNESSES): $(if $(findstring fuzzer,$(EXTRA_FLAGS)),,$(O)/obj/tests/fuzz/replay.o)
$(O)/fuzz/netlink: private OWN_LDFLAGS := -Wl,--wrap=send,--wrap=recv

ROOT = $(DESTDIR)$(PREFIX)
UNIT_DIR ?= $(ROOT)/lib/systemd/system
DKMS_DIR = $(ROOT)/src/srv6bench-$(VERSION)

install: install-srv6ctl install-unit install-srv6bench install-dkms ## install everything under PREFIX= and DESTDIR=

install-srv6ctl install-srv6bench: install-%: $(O)/%
	install -D -t '$(ROOT)/bin' $<
	for page in $(wildcard man/$**.[578]); do \
		install -D -m 644 -t "$(ROOT)/share/man/man$${page##*.}" $$page || exit; \
	done
	install -D -m 644 -t '$(ROOT)/share/doc/$*' README.md
	cp -R docs examples '$(ROOT)/share/doc/$*'
	chmod -R u=rwX,go=rX '$(ROOT)/share/doc/$*'
	install -D -m 644 completion/$*.bash '$(ROOT)/share/bash-completion/completions/$*'

install-unit:
	sed 's|@BINDIR@|$(PREFIX)/bin|' systemd/srv6ctl.service.in | \
		install -D -m 644 /dev/stdin '$(UNIT_DIR)/srv6ctl.service'

install-dkms:
	install -D -m 644 -t '$(ROOT)/share/man/man4' man/srv6bench.4
	install -D -m 644 -t '$(DKMS_DIR)/kmod' kmod/*
	install -D -m 644 -t '$(DKMS_DIR)/include/srv6bench' include/srv6bench/*
	sed 's/#MODULE_VERSION#/$(VERSION)/' scripts/dkms.conf | \
		install -m 644 /dev/stdin '$(DKMS_DIR)/dkms.conf'

uninstall: ## remove what install put there
	for name in srv6ctl srv6bench; do \
		rm -rf '$(ROOT)'/bin/$$name '$(ROOT)'/share/doc/$$name \
			'$(ROOT)'/share/bash-completion/completions/$$name; \
	done
	for page in $(notdir $(wildcard man/*)); do rm -f "$(ROOT)/share/man/man$${page##*.}/$$page"; done
	rm -rf '$(DKMS_DIR)' '$(UNIT_DIR)/srv6ctl.service'

deb: ## build Debian packages in build/deb
	@scripts/install-packages.sh build deb
	rm -rf $(O)/deb
	mkdir -p $(O)/deb/source
	cp -a CHANGELOG.md Makefile README.md cli completion debian docs examples include kmod lib man microbench scripts systemd $(O)/deb/source
	cd $(O)/deb/source && env -u MAKEFLAGS -u MAKELEVEL -u O dpkg-buildpackage -b -us -uc

SUBMAKE = $(MAKE) --no-print-directory -j$(shell nproc)

demo: ## install what is missing, boot a guest, and show it all at work
	@scripts/install-packages.sh build lab
	@$(SUBMAKE) all
	@PATH='$(abspath $(O))':"$$PATH" scripts/demo.sh

test-programs:
	@scripts/install-packages.sh build lab kernel test
	@$(SUBMAKE) all $(O)/tools/trex-server $(O)/tools/router-model $(O)/tools/node-model $(O)/preload/amx.so
	@$(SUBMAKE) O=$(O)/sanitized EXTRA_FLAGS='$(SANITIZERS)' all units

test-quick: test-programs ## run the tests that need no guest
	@tests/run.sh $(O) quick

test: test-programs ## install what is missing, and run the tests that build no kernel
	@tests/run.sh $(O)

test-uml: test-programs ## build one UML kernel, and run the tests that need it
	@tests/run.sh $(O) tests/uml

test-slow: test-programs ## run the tests that build other kernels or take long
	@scripts/install-packages.sh slow deb
	@tests/run.sh $(O) slow tests/slow

fuzz: ## fuzz each parser, or those of ONLY=, for FUZZ_SECONDS= (300)
	@scripts/install-packages.sh build test fuzz
	@$(SUBMAKE) O=$(O)/fuzzing CC=clang EXTRA_FLAGS='$(SANITIZERS) -fsanitize=fuzzer' harnesses
	@scripts/fuzz.sh $(O)/fuzzing $(or $(ONLY),$(notdir $(HARNESSES)))

mutate: ## plant faults in a kernel, and count how many `check` catches; ONLY= chooses the faults
	@scripts/install-packages.sh build lab kernel test
	@$(SUBMAKE) all $(O)/tools/plant-mutants $(O)/tools/try-mutants
	@scripts/mutate.sh $(O)

reproduce: ## measure the published results again; builds kernels
calibrate: ## measure how often `ab --on uml` is wrong on this machine
reproduce calibrate:
	@scripts/install-packages.sh build lab kernel test
	@$(SUBMAKE) all
	@PATH='$(abspath $(O))':"$$PATH" scripts/$@.sh

bench: ## time srv6ctl beside ip, on the routing tables that TABLES= names
	@test -n '$(TABLES)' || { echo 'Name the tables: make bench TABLES="v4.txt.gz v6.txt.gz"' >&2; exit 1; }
	@scripts/install-packages.sh build lab kernel test
	@$(SUBMAKE) all $(O)/tools/floor
	@export PATH='$(abspath $(O)):$(abspath $(O))/tools':"$$PATH"; set -e; for table in $(TABLES); do \
		scripts/bench.sh plain $$table; \
		srv6bench lab --on uml -- env "PATH=$$PATH" REPEATS=1 scripts/bench.sh seg6 $$table; \
	done; \
	srv6bench lab --on uml -- env "PATH=$$PATH" scripts/growth.sh; \
	srv6bench lab --on uml -- env "PATH=$$PATH" scripts/bench-watch.sh

lint: ## check the formatting, run static analysis, and compile with warnings as errors
	@scripts/install-packages.sh build lab test lint
	@$(SUBMAKE) O=$(O)/lint/gcc CC=gcc EXTRA_FLAGS=-Werror all units
	@$(SUBMAKE) O=$(O)/lint/clang CC=clang EXTRA_FLAGS=-Werror all units
	@$(SUBMAKE) O=$(O)/lint/clang tidy
	@scripts/lint.sh $(O)/lint/gcc

tidy: $(patsubst %.c,$(O)/tidy/%.ok,$(USER_SOURCES))
$(O)/tidy/%.ok: $(O)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo '  TIDY  $*.c'
	@clang-tidy --quiet $*.c -- $(BASE_FLAGS) -Imicrobench -Itests/fuzz $(EMBEDDED_FLAGS) \
		$(call includes,$(BENCH_PACKAGES)) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

format: ## apply .clang-format
	find include lib cli kmod microbench scripts tests -name '*.[ch]' -exec clang-format -i {} +

clean: ## remove what was built; the lab's cache stays
	rm -rf $(O)

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 12

.PHONY: all srv6ctl srv6bench units kmod have-ctl have-bench demo test-programs test-quick test test-uml test-slow lint \
	harnesses fuzz mutate reproduce calibrate bench deb \
	install install-srv6ctl install-unit install-srv6bench install-dkms uninstall \
	tidy format clean help
.SECONDARY:
.DELETE_ON_ERROR:

-include $(patsubst %.o,%.d,$(call objects,$(USER_SOURCES)))
