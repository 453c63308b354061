/**
 * A camera station with a simulated sensor. Start reading at {@link dev.fermata.demo.camera.CameraStation}.
 *
 * <p>The {@code Simulated} classes stand in for hardware. Each misbehaves on a fixed schedule, so that every run
 * tells the same story.
 */
package dev.fermata.demo.camera;
