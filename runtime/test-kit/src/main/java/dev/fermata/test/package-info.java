/** Async JUnit tests, and a simulator that runs async code under many schedules and faults. */
@NullMarked
package dev.fermata.test;

import org.jspecify.annotations.NullMarked;
