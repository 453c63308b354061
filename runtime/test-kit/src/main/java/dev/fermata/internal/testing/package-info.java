/** Drives a loop step by step, and decides whether a test has failed. Not API. */
@NullMarked
package dev.fermata.internal.testing;

import org.jspecify.annotations.NullMarked;
