/** Everything that touches javac's internals. None of their types leaves this package. */
@NullMarked
package dev.fermata.processor.javac;

import org.jspecify.annotations.NullMarked;
