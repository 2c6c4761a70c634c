# A man page for each installed program, made from its --help.

TEST_PACKAGES += man-db
MANUAL_PROGRAMS := $(filter-out $(notdir $(STAND_INS)),runner tine-audio tine-regress tine-report)
MANUALS := $(BUILD)/share/man/man1
PRODUCT += $(MANUAL_PROGRAMS:%=$(MANUALS)/%.1)

$(MANUALS)/runner.1: PURPOSE := run tests written in C
$(MANUALS)/tine-audio.1: PURPOSE := tell whether something still sounds the same
$(MANUALS)/tine-regress.1: PURPOSE := compare what a program writes before and after a change
$(MANUALS)/tine-report.1: PURPOSE := query the history of test runs, and merge shards

# The runner's help lists the options of plugins too, so it must find no tine.ini.
$(MANUALS)/runner.1: HELP_OPTIONS := -c /dev/null

$(MANUALS)/%.1: $(BUILD)/bin/% tools/manual/from-help.awk
	@mkdir -p $(@D)
	@help=$$($< $(HELP_OPTIONS) --help) && printf '%s\n' "$$help" | \
	    awk -f tools/manual/from-help.awk -v program=$* -v purpose="$(PURPOSE)" \
	    -v version=$(VERSION) -v others="$(filter-out $*,$(MANUAL_PROGRAMS))" >$@
