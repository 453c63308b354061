/** Events, locks, semaphores and queues for the tasks of one loop. */
@NullMarked
package dev.fermata.sync;

import org.jspecify.annotations.NullMarked;
