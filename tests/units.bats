# SPDX-License-Identifier: GPL-2.0-only
# bats file_tags=quick

load helpers

@test "unit: statistics and histograms" {
	"$BUILD/sanitized/unit/stats"
}

@test "unit: the route model" {
	"$BUILD/sanitized/unit/route"
}

@test "unit: the planner" {
	"$BUILD/sanitized/unit/planner"
}

@test "unit: scenarios and their frames" {
	"$BUILD/sanitized/unit/scenario"
}

@test "unit: the stored samples of srv6bench, value by value" {
	"$BUILD/sanitized/unit/samples" "$TESTS/samples"
}

@test "unit: captures, and the fields that are ignored" {
	"$BUILD/sanitized/unit/captures"
}

@test "unit: tables" {
	"$BUILD/sanitized/unit/table"
}

@test "unit: intervals" {
	"$BUILD/sanitized/unit/numbers"
}

@test "unit: the throughput search" {
	"$BUILD/sanitized/unit/search"
}

@test "unit: from trials to rates" {
	"$BUILD/sanitized/unit/rates"
}

@test "unit: the choice of CPUs" {
	"$BUILD/sanitized/unit/cpus"
}

@test "unit: the testbed's saved state, value by value" {
	"$BUILD/sanitized/unit/testbed" "$TESTS/samples"
}

@test "unit: the differential check's generator and words" {
	"$BUILD/sanitized/unit/differential"
}
