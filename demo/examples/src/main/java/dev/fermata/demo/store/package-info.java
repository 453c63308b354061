/** A replicated store with a realistic bug, and the simulation that finds it. */
package dev.fermata.demo.store;
