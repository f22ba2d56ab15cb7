/** Models behind an HTTP API: LangChain4j words the requests and Vert.x carries them. */
@NullMarked
package dev.sidechat.model.api;

import org.jspecify.annotations.NullMarked;
