/** Events, locks, semaphores and queues for the tasks of one loop, and shared ones for those of several. */
@NullMarked
package dev.fermata.sync;

import org.jspecify.annotations.NullMarked;
