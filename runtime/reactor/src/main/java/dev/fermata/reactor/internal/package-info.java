/** Spring's reactive transactions. Spring Boot finds what it needs here by itself, and none of it is API. */
@org.jspecify.annotations.NullMarked
package dev.fermata.reactor.internal;
