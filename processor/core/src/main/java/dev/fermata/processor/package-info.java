/** The annotation processor, and the driver that takes each class through the steps in the packages below. */
@NullMarked
package dev.fermata.processor;

import org.jspecify.annotations.NullMarked;
