/** Questions about the user's typed source, answered through javac's public API. */
@NullMarked
package dev.fermata.processor.source;

import org.jspecify.annotations.NullMarked;
