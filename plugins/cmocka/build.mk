$(eval $(call adapter,cmocka))
