/** Writes javac's types down as Java source, as shortly as the place allows. */
@NullMarked
package dev.fermata.processor.types;

import org.jspecify.annotations.NullMarked;
