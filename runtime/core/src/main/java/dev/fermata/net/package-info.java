/** Non-blocking TCP on the loop's own selector. */
package dev.fermata.net;
