/** What generated code calls. It is a binary contract between releases, and not for use by hand. */
package dev.fermata.internal;
