$(eval $(call adapter,cmocka))
TEST_PACKAGES += libcmocka-dev
