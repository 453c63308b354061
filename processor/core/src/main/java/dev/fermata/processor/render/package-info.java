/** From our tree to Java text. */
@NullMarked
package dev.fermata.processor.render;

import org.jspecify.annotations.NullMarked;
