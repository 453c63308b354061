/** The small tree that the passes work on. Code without an await stays in it as text. */
@NullMarked
package dev.fermata.processor.ir;

import org.jspecify.annotations.NullMarked;
