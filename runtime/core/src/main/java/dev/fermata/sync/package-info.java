/** Events, locks, semaphores and queues for the tasks of one loop. */
package dev.fermata.sync;
