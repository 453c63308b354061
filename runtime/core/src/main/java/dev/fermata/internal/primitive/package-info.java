/** What the rest of the library is made of: parking, sleeping, finished values, and discarding a value that nobody receives. */
@NullMarked
package dev.fermata.internal.primitive;

import org.jspecify.annotations.NullMarked;
