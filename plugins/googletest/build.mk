$(eval $(call adapter,googletest))
TEST_PACKAGES += libgtest-dev
