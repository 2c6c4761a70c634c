$(eval $(call adapter,glib))
