/** The carriers for SLF4J, OpenTelemetry and Micrometer. Nothing here is API. */
@NullMarked
package dev.fermata.context;

import org.jspecify.annotations.NullMarked;
