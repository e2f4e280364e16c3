#pragma once

/* From now on, a lack of memory ends the program with a message and not as a crash. */
void watch_for_lack_of_memory(void);
