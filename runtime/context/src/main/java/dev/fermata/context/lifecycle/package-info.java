/** What frameworks find by themselves, to tell Fermata that an application starts or stops. It is no API. */
@org.jspecify.annotations.NullMarked
package dev.fermata.context.lifecycle;
