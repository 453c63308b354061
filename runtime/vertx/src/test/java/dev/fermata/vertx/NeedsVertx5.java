package dev.fermata.vertx;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Leaves a test out of the run on Vert.x 4.5, because the test's own code calls what only 5 has. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfSystemProperty(named = "vertx.major", matches = "4")
@interface NeedsVertx5 {}
