/* Passes on what Unity has made of a test. */
#ifndef PLUGINS_UNITY_VERDICT_H
#define PLUGINS_UNITY_VERDICT_H

#include "plugins/unity/storage.h"

void verdict_give(enum storage_verdict verdict);

#endif
