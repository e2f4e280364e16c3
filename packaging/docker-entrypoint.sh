#!/bin/sh
# Runs brokersim as the owner of the mounted folder, so that what it writes there is not root's.
if [ "$(id -u)" = 0 ]; then
    exec setpriv --reuid "$(stat -c %u .)" --regid "$(stat -c %g .)" --clear-groups brokersim "$@"
fi
exec brokersim "$@"
