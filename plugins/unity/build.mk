$(eval $(call adapter,unity))
