/** A service on Reactor with a race in it, and the simulation that finds that. */
package dev.fermata.demo.signup;
