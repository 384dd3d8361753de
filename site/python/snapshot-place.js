// Where snapshots are kept in Cache Storage. They belong to the site's address and release, and to no one learner.

export const cacheOf = ({ base }) => `fitlab:1:${new URL(base).pathname}:snapshots`;

/** `program` is the name of one of programs.js. */
export const addressOf = ({ base, release }, program) => `${base}snapshots/${release}/${program}`;
