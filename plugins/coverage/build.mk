PACKAGES += gcovr
TEST_PACKAGES += clang libclang-rt-dev llvm

$(eval $(call reporter,coverage,jansson))
