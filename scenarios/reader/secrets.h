/* Secrets are dropped where text comes in, so that nothing later can show or store one. */
#pragma once

#include <stdbool.h>

/* Stands wherever a secret was. */
#define HIDDEN_TEXT "(hidden)"

/* A copy without credentials in addresses, or what follows "password=" and the like. The caller
 * frees it. */
char *without_secrets(const char *text);
/* A quick test, which most names and numbers fail. */
bool may_have_secrets(const char *text);
/* As "password" and "api_token" do. */
bool names_a_secret(const char *name);
/* Replaces each "KEY=VALUE" of a command line, which is on GLib's heap, with one that has no
 * secret. The list ends with NULL, and may be NULL. */
void hide_assigned_secrets(char **assignments);
