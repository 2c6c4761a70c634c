$(eval $(call adapter,glib))
TEST_PACKAGES += libglib2.0-dev
