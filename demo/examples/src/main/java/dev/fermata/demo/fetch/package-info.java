/** A URL fetcher on the JDK's {@code HttpClient}. Start reading at {@link dev.fermata.demo.fetch.Fetcher}. */
package dev.fermata.demo.fetch;
