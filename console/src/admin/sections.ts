// Each page of the admin area, with the permissions that open it. Everyone may read pools, nodes,
// plans and queues, so those are for whoever manages them or oversees the site.
const overseer = "audit.read";
const sections = {
  oversight: {
    approvals: ["requests.decide", overseer],
    audit: [overseer],
  },
  people: {
    users: ["users.read"],
    rosters: ["users.manage"],
    policy: ["policy.read"],
    grants: ["policy.read"],
  },
  capacity: {
    pools: ["pools.manage", overseer],
    nodes: ["nodes.manage", overseer],
    budgets: ["groups.manage", overseer],
    review: ["review.read"],
    plans: ["plans.manage", overseer],
    queues: ["queues.manage", overseer],
  },
  setup: {
    settings: ["site.manage", overseer],
    site: ["site.manage", "site.export"],
    cluster: ["site.manage", "nodes.manage", overseer],
    network: ["network.read"],
    storage: ["storage.manage", overseer],
    webhooks: ["webhooks.manage"],
  },
};

type Heading = keyof typeof sections;
type SectionName = { [H in Heading]: keyof (typeof sections)[H] }[Heading];

/** The pages that these permissions open, under their headings. */
export function sectionsFor(
  held: string[] = [],
  withCluster: boolean,
): { heading: Heading; pages: SectionName[] }[] {
  return Object.entries(sections)
    .map(([heading, pages]) => ({
      heading: heading as Heading,
      pages: Object.entries(pages)
        .filter(([name]) => withCluster || name !== "cluster")
        .filter(([, permissions]) => permissions.some((permission) => held.includes(permission)))
        .map(([name]) => name as SectionName),
    }))
    .filter(({ pages }) => pages.length > 0);
}
