/** The MBean and the JFR events. Nothing here is loaded until one of them is turned on. */
@NullMarked
package dev.fermata.internal.monitor;

import org.jspecify.annotations.NullMarked;
