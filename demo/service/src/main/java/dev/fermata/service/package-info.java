/** A shop's HTTP service on Vert.x. Start reading at {@link dev.fermata.service.Routes}. */
@NullMarked
package dev.fermata.service;

import org.jspecify.annotations.NullMarked;
