/** Errors and warnings about the user's code. */
@NullMarked
package dev.fermata.processor.check;

import org.jspecify.annotations.NullMarked;
