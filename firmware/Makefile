# Builds every image: `make -C firmware`, or one of them: `make -C firmware rover.wasm`.
#
# There is one image for each folder ports/PORT/DEVICE. It is built from core, DEVICE, ports/PORT
# and ports/PORT/DEVICE, with this folder as the only include path. ports/PORT/port.mk defines
#
#     PORT_SUFFIX   the image's extension
#     PORT_BUILD    a recipe that makes $@ from $(SOURCES), for $(DEVICE)
#
# and any other .mk file in those folders may add to DEVICE_CFLAGS. Beside each image goes
# IMAGE.sources, the hashes of all that it was built from, by which a test knows a stale one.
# Both go into robodrive/makes/DEVICE/images, or into the folder OUT if that is given.

PYTHON ?= python3
COMMON_CFLAGS := -std=c11 -Wall -Wextra -Werror -I.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all

include $(sort $(wildcard */*.mk ports/*/*.mk ports/*/*/*.mk))

folders = core $(2) ports/$(1) ports/$(1)/$(2)
inputs = Makefile $(sort $(wildcard $(foreach f,$(call folders,$(1),$(2)),$(f)/*.[ch] $(f)/*.mk)))
output = $(or $(OUT),../robodrive/makes/$(2)/images)/$(2).$($(1)_SUFFIX)

# Its arguments are the port, the device, and the file to build.
define image
all: $(2).$($(1)_SUFFIX)
.PHONY: $(2).$($(1)_SUFFIX)
$(2).$($(1)_SUFFIX): $(3)
$(3): DEVICE := $(2)
$(3): SOURCES := $(filter %.c,$(call inputs,$(1),$(2)))
$(3): $(call inputs,$(1),$(2)) FORCE
	@mkdir -p $$(@D)
	$$($(1)_BUILD)
	@chmod a-x $$@
	@sha256sum $(call inputs,$(1),$(2)) > $$@.sources
endef

# A checkout's file times say nothing, and a build takes seconds: always build.
FORCE:

pairs := $(sort $(patsubst ports/%/,%,$(dir $(wildcard ports/*/*/*.c))))
rules = $(call image,$(1),$(2),$(call output,$(1),$(2)))
$(foreach p,$(pairs),$(eval $(call rules,$(patsubst %/,%,$(dir $(p))),$(notdir $(p)))))
