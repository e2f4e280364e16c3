/* The files of web/, which the build embeds. */
#pragma once

extern const char parts_html[], report_css[], report_js[];
