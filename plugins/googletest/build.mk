$(eval $(call adapter,googletest))
